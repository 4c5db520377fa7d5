# The detailed column of Diesner & Carley's appendix, where specific and general are classes.
format: 1

classes: [agent_general, agent_specific, attribute, event_specific, knowledge_specific,
          location_general, location_specific, organization_general, organization_specific,
          resource_general, resource_specific, time]

mappings:
  bbn:
    mentions:
      PER_DESC: agent_general
      PERSON: agent_specific
      NORP: attribute
      EVENT: event_specific
      DISEASE: event_specific
      LAW: knowledge_specific
      LANGUAGE: knowledge_specific
      FAC_DESC: location_general
      GPE_DESC: location_general
      FAC: location_specific
      GPE: location_specific
      LOCATION: location_specific
      ORG_DESC: organization_general
      ORGANIZATION: organization_specific
      PRODUCT_DESC: resource_general
      PRODUCT: resource_specific
      MONEY: resource_specific
      SUBSTANCE: resource_specific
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
