"""Event mentions: extraction, clauses, factuality and coreference."""
