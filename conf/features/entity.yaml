seq: entity
syn: entity
dep: entity
