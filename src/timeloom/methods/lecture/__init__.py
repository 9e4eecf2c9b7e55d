"""The three learners in Barzilay's lecture on temporal relations in discourse."""
