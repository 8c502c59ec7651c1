-- Gives each of a batch of buyers the unit they hold, or a new one while the sale allows it.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   a UUID less its last four digits, which each buyer's place in the batch completes;
--        a JSON list of buyers; a JSON list of their emails
-- Reply  {'not_ready'}, or {why the others got nothing, terms, holders}, where a holder is
--        {place in the batch from 0, purchase id, 'won' or 'held', the win while it is pending}

local meta, held, byBuyer, pending = unpack(KEYS)
local idPrefix, buyers, emails = ARGV[1], cjson.decode(ARGV[2]), nil

local cursor, head, termsJson = unpack(redis.call('HMGET', meta, 'cursor', 'head', 'terms'))
if not cursor or cursor ~= head then return { 'not_ready' } end

local terms = cjson.decode(termsJson)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local closed = (not terms.published and 'not_found')
  or (now >= terms.endsAt and 'ended')
  or (terms.paused and 'paused')
  or (now < terms.startsAt and 'not_started')
local remaining = closed and 0 or terms.stock - redis.call('HLEN', held)

local heldIds = redis.call('HMGET', byBuyer, unpack(buyers))
local holders, wonNow = {}, {}

for i, buyer in ipairs(buyers) do
  local id, win = heldIds[i] or wonNow[buyer], nil
  if id or remaining > 0 then
    local ownId = idPrefix .. string.format('%04x', i)
    if id then
      win = redis.call('HGET', pending, id) or ''
    else
      emails = emails or cjson.decode(ARGV[3])
      id, wonNow[buyer], remaining = ownId, ownId, remaining - 1
      win = cjson.encode({
        id = id, buyerId = buyer, email = emails[i], priceMinor = terms.priceMinor, purchasedAt = now,
      })
      redis.call('HSET', held, id, buyer)
      redis.call('HSET', byBuyer, buyer, id)
      redis.call('HSET', pending, id, win)
    end
    -- The caller chose the id, so a script that is sent twice knows its own win.
    holders[#holders + 1] = { i - 1, id, id == ownId and 'won' or 'held', win }
  end
end

if next(wonNow) then
  for k = 2, 4 do redis.call('PEXPIREAT', KEYS[k], terms.keysExpireAt) end
end

return { closed or 'sold_out', termsJson, holders }
