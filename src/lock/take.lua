-- Takes a free lock. A re-sent call recognises its own token.
--
-- KEYS   the lock
-- ARGV   the owner's token, and the lease in milliseconds
-- Reply  'taken' or 'busy'

local owner = redis.call('GET', KEYS[1])
if owner and owner ~= ARGV[1] then
  return 'busy'
end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 'taken'
