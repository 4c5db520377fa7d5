name: re3d
symmetric: [AlliesOf, Apart, CoLocated, CommWith, FightingAgainst, IsSynonymOf]
