"""What stands round the view: each module turns state into panels of widgets."""
