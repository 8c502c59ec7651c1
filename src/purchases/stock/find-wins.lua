-- Finds the pending wins of a batch of buyers.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   the buyers
-- Reply  {terms or '', then for each buyer their pending win or 'null'}

local reply = { redis.call('HGET', KEYS[1], 'terms') or '' }
for i, id in ipairs(redis.call('HMGET', KEYS[3], unpack(ARGV))) do
  reply[i + 1] = id and redis.call('HGET', KEYS[4], id) or 'null'
end
return reply
