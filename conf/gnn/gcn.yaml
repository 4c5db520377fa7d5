kind: gcn
