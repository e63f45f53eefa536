"""The work behind `Journal.defend`."""
