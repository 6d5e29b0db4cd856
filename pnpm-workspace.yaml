packages:
  - packages/*
  - adapters/*
