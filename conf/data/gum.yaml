name: gum
