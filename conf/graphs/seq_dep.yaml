# @package _global_
graphs: [seq, dep]
