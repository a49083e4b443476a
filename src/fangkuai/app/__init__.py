"""What the player does: screens, menus, settings, keys and texts. It knows no pixels and no platform."""
