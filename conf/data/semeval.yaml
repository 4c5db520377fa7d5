name: semeval
measure: macro_f1
