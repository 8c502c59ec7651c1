-- Sets how long a lock has left, for its owner only. 0 releases it.
--
-- KEYS   the lock
-- ARGV   the owner's token, and the time left in milliseconds
-- Reply  'owned' or 'lost'

if redis.call('GET', KEYS[1]) ~= ARGV[1] then
  return 'lost'
end
redis.call('PEXPIRE', KEYS[1], ARGV[2])
return 'owned'
