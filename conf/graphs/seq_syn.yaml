# @package _global_
graphs: [seq, syn]
