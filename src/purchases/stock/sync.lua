-- Applies a page of changed purchases from Postgres. It sets states and never adds or subtracts,
-- so a page may arrive twice, late or after a wipe.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   the cursor that the page follows, the cursor after it, the sale's seq, its terms, and a
--        JSON list of [purchase id, its buyer if it is live, or else null]
-- Reply  'applied', or 'moved' when the page no longer follows the cursor

local meta, held, byBuyer, pending = unpack(KEYS)
local from, to, head, terms, rows = ARGV[1], ARGV[2], ARGV[3], ARGV[4], cjson.decode(ARGV[5])

local stored = redis.call('HMGET', meta, 'cursor', 'head', 'terms')
if (stored[1] or '0') ~= from then return 'moved' end

if #rows > 0 then
  local ids, buyersById, idsByBuyer = {}, {}, {}
  for i, row in ipairs(rows) do ids[i] = row[1] end
  redis.call('HDEL', pending, unpack(ids))

  for i, holder in ipairs(redis.call('HMGET', held, unpack(ids))) do
    local id, buyer = ids[i], rows[i][2]
    -- The purchase has ended, or its buyer was erased. They may hold a newer one, which must stay.
    if holder and holder ~= buyer then
      redis.call('HDEL', held, id)
      if redis.call('HGET', byBuyer, holder) == id then redis.call('HDEL', byBuyer, holder) end
    end
    if buyer ~= cjson.null then
      local n = #buyersById
      buyersById[n + 1], buyersById[n + 2] = id, buyer
      idsByBuyer[n + 1], idsByBuyer[n + 2] = buyer, id
    end
  end

  if #buyersById > 0 then
    redis.call('HSET', held, unpack(buyersById))
    redis.call('HSET', byBuyer, unpack(idsByBuyer))
  end
end

if tonumber(head) < tonumber(stored[2] or '0') then head, terms = stored[2], stored[3] end
redis.call('HSET', meta, 'cursor', to, 'head', head, 'terms', terms)

local expiry = cjson.decode(terms).keysExpireAt
for _, key in ipairs(KEYS) do redis.call('PEXPIREAT', key, expiry) end
return 'applied'
