format: 1
classes: [agent, firm, location]
relations:
  leads: {head: agent, tail: firm}
  in:
    - {head: [agent, firm], tail: location}
  meets: {head: agent, tail: agent, symmetric: true}
networks:
  work: [agent, firm]
mappings:
  mine:
    mentions: {PER: agent, X: null, GPE: [location, firm]}
    relations: {BOSS: leads}
    without: [PRO]
    covers: {mentions: ["agent:named"]}
