"""The part of affected that runs inside pytest. It needs the standard library alone."""
