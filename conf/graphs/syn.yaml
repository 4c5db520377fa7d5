# @package _global_
graphs: [syn]
