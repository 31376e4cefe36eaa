"""What stands round the view: each module turns state into sheets of widgets."""
