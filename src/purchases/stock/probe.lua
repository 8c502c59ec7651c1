-- Tells how far each of several sales has come. On a Cluster they share a hash tag.
--
-- KEYS   meta and pending, for each sale
-- Reply  a JSON list with two numbers for each sale: its cursor (0 if it is not loaded), and its
--        number of pending wins

local reply = {}
for k = 1, #KEYS, 2 do
  reply[k] = redis.call('HGET', KEYS[k], 'cursor') or '0'
  reply[k + 1] = redis.call('HLEN', KEYS[k + 1])
end
return '[' .. table.concat(reply, ',') .. ']'
