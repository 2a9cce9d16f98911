$id: /page/edit/1.0.0
title: page/edit
type: object
required: [meta, page]
properties:
  $schema: {type: string}
  meta:
    type: object
    properties:
      id: {type: string}
      dt: {type: string, format: date-time}
      domain: {type: string}
      stream: {type: string}
  page:
    type: object
    required: [id, title]
    properties:
      id: {type: integer, minimum: 1}
      title: {type: string}
  tags: {type: array, items: {type: string}}
