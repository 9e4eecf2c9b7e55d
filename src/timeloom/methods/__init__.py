"""The published methods: each is a choice of features, a learner and a decoder."""
