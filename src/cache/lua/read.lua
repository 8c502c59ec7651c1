-- Reads the versions of several entries of one name, and the entries stored under them.
--
-- KEYS   the name's server mark, its root counter, then each lookup's counters below the root
-- ARGV   a random seed, the counters' lifetime in ms, the entry keys' head, and a JSON list of
--        [tail, bucket] for each lookup
-- Reply  for each lookup: its versions, and its entry or ''

local mark, root = KEYS[1], KEYS[2]
local seed, lifetime, head, lookups = ARGV[1], ARGV[2], ARGV[3], cjson.decode(ARGV[4])
local depth = (#KEYS - 2) / #lookups

-- Starting at a random number, a counter that was lost cannot reach its old entries again.
local function reseed(counter)
  redis.call('SET', counter, seed, 'PX', lifetime)
  return seed
end

local stored = redis.call('MGET', unpack(KEYS))

-- A restart or a promotion changes the replication id, and either may have lost an increment.
local server = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)') or ''
if stored[1] ~= server then
  redis.call('SET', mark, server)
  stored[2] = false
end
local rootVersion = stored[2] or reseed(root)

local reply = {}
for i, lookup in ipairs(lookups) do
  local versions = rootVersion
  for k = 3 + (i - 1) * depth, 2 + i * depth do
    versions = versions .. '.' .. (stored[k] or reseed(KEYS[k]))
  end

  local key, bucket, entry = head .. versions .. lookup[1], lookup[2], nil
  if bucket == '' then entry = redis.pcall('GET', key) else entry = redis.pcall('HGET', bucket, key) end
  reply[2 * i - 1], reply[2 * i] = versions, type(entry) == 'string' and entry or ''
end
return reply
