name: scierc
symmetric: [COMPARE, CONJUNCTION]
