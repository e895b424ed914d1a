{
  global: ef_*;
  local: *;
};
