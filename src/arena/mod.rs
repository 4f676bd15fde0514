//! A game in which an NPC hunts a player.
