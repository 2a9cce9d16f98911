tables:
  events: {postgres: public.events}
