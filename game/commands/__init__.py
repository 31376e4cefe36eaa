"""What the commands of `game.cli` do, apart from reading their flags."""
