-- Reads a sale's counts at one instant.
--
-- KEYS   meta, held, byBuyer, pending
-- Reply  JSON: { cursor, isReady, terms, held, buyers, pending, now }; no terms if it is not loaded

local cursor, head, terms = unpack(redis.call('HMGET', KEYS[1], 'cursor', 'head', 'terms'))
local time = redis.call('TIME')

return cjson.encode({
  cursor = tonumber(cursor or '0'),
  isReady = cursor and cursor == head,
  terms = terms and cjson.decode(terms) or nil,
  held = redis.call('HLEN', KEYS[2]),
  buyers = redis.call('HLEN', KEYS[3]),
  pending = redis.call('HLEN', KEYS[4]),
  now = time[1] * 1000 + math.floor(time[2] / 1000),
})
