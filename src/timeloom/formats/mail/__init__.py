"""Mail: a document for each message, each quoted message and each attachment."""
