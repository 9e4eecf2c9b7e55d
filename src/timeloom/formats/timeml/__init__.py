"""TimeML, as TimeBank and the TempEval corpora write it."""
