# @package _global_
graphs: []
