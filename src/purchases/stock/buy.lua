-- Gives each of a batch of buyers the unit they hold, or a new one while the sale allows it.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   a UUID less its last four digits, which each buyer's place in the batch completes;
--        a JSON list of buyers; a JSON list of their emails
-- Reply  {'not_ready'}, or {why the others got nothing, terms, a JSON list of holders}. A holder is
--        [place in the batch from 0, purchase id, whether it is new, the win while it is pending]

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
local buyersById, idsByBuyer, winsById, n = {}, {}, {}, 0

for i, buyer in ipairs(buyers) do
  local id = heldIds[i]
  if id or remaining > 0 or wonNow[buyer] then
    local ownId, win = string.format('%s%04x', idPrefix, i), nil
    if id then
      win = redis.call('HGET', pending, id) or 'null'
    elseif wonNow[buyer] then
      id, win = winsById[wonNow[buyer] - 1], winsById[wonNow[buyer]]
    else
      emails = emails or cjson.decode(ARGV[3])
      id, remaining, n = ownId, remaining - 1, n + 2
      win = cjson.encode({
        id = id, buyerId = buyer, email = emails[i], priceMinor = terms.priceMinor, purchasedAt = now,
      })
      wonNow[buyer] = n
      buyersById[n - 1], buyersById[n] = id, buyer
      idsByBuyer[n - 1], idsByBuyer[n] = buyer, id
      winsById[n - 1], winsById[n] = id, win
    end
    -- The caller chose the id, so a script that is sent twice knows its own win.
    holders[#holders + 1] = string.format('[%d,"%s",%s,%s]', i - 1, id, tostring(id == ownId), win)
  end
end

if n > 0 then
  redis.call('HSET', held, unpack(buyersById))
  redis.call('HSET', byBuyer, unpack(idsByBuyer))
  redis.call('HSET', pending, unpack(winsById))
  for k = 2, 4 do redis.call('PEXPIREAT', KEYS[k], terms.keysExpireAt) end
end

return { closed or 'sold_out', termsJson, '[' .. table.concat(holders, ',') .. ']' }
