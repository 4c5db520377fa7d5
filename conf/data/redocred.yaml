name: redocred
