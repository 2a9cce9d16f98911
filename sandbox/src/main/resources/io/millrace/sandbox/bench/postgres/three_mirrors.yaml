tables:
  events: {postgres: public.events}
  namespaces: {postgres: public.namespaces}
  projects: {postgres: public.projects}
