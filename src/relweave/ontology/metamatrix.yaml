# The meta-matrix (Krackhardt & Carley 1998; Diesner & Carley). A mention is also named, which
# the paper calls specific, or unnamed, which it calls general.
format: 1

classes: [agent, organization, location, knowledge, resource, task, event, time, attribute]

# A country that acts is still a location, so it can be led, take part and take sides.
relations:
  member_of: {head: [agent, organization], tail: organization}
  leads: {head: agent, tail: [organization, location, event, task]}
  located_in: {head: [agent, organization, location, resource, event, task], tail: location}
  part_of:
    - {head: organization, tail: organization}
    - {head: event, tail: event}
    - {head: resource, tail: resource}
  kin_of: {head: agent, tail: agent, symmetric: true}
  participates_in: {head: [agent, organization, location], tail: [event, task]}
  allied_with: {head: &actors [agent, organization, location], tail: *actors, symmetric: true}
  opposes: {head: *actors, tail: *actors}
  communicates_with: {head: *actors, tail: *actors, symmetric: true}

# The paper's Figure 1.
networks:
  social: [agent, agent]
  knowledge: [agent, knowledge]
  capabilities: [agent, resource]
  assignment: [[agent, event], [agent, task]]
  membership: [agent, organization]
  agent location: [agent, location]
  information: [knowledge, knowledge]
  training: [knowledge, resource]
  knowledge requirement: [[knowledge, event], [knowledge, task]]
  organizational knowledge: [knowledge, organization]
  knowledge location: [knowledge, location]
  resource: [resource, resource]
  resource requirement: [[resource, event], [resource, task]]
  organizational capabilities: [resource, organization]
  resource location: [resource, location]
  precedence: [[event, event], [event, task], [task, task]]
  organizational assignment: [[event, organization], [task, organization]]
  task/event location: [[event, location], [task, location]]
  interorganizational: [organization, organization]
  organizational location: [organization, location]
  proximity: [location, location]

mappings:
  # The coarse column of the paper's appendix. metamatrix_detailed has the other.
  bbn:
    mentions:
      PER_DESC: agent
      PERSON: agent
      NORP: attribute
      EVENT: event
      DISEASE: event
      LAW: knowledge
      LANGUAGE: knowledge
      FAC_DESC: location
      GPE_DESC: location
      FAC: location
      GPE: location
      LOCATION: location
      ORG_DESC: organization
      ORGANIZATION: organization
      PRODUCT_DESC: resource
      PRODUCT: resource
      MONEY: resource
      SUBSTANCE: resource
      DATE: time
      TIME: time
      PERCENT: null
      QUANTITY: null
      ORDINAL: null
      CARDINAL: null
      PLANT: null
      ANIMAL: null
      WORK_OF_ART: null
      CONTACT_INFO: null
      GAME: null
  gum:
    mentions:
      person: agent
      organization: organization
      place: location
      object: resource
      substance: resource
      event: event
      time: time
      abstract: null
      animal: null
      plant: null
    without: [PRO]
  re3d:
    mentions:
      Person: agent
      Organisation: [organization, agent]  # "the rebels" too
      Location: location
      MilitaryPlatform: resource
      Vehicle: resource
      Weapon: resource
      Money: resource
      DocumentReference: knowledge
      Temporal: time
      Nationality: attribute
      Quantity: null
      CommsIdentifier: null
      Frequency: null
      Coordinate: null
      Url: null
    relations:
      BelongsTo: [part_of, member_of]
      InChargeOf: leads
      CoLocated: located_in
      AlliesOf: allied_with
      Likes: allied_with
      FightingAgainst: opposes
      Dislikes: opposes
      CommWith: communicates_with
      Apart: null
      HasAttrOf: null
      IsSynonymOf: null
  redocred:
    mentions:
      PER: agent
      ORG: organization
      LOC: [location, attribute]  # "American" too
      TIME: null
      NUM: null
      MISC: null
    covers:
      mentions: ["agent:named", "organization:named", "location:named"]
