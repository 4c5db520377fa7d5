# @package _global_
graphs: [dep]
