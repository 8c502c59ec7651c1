-- Tells in which of several sales a buyer holds a unit. On a Cluster they share a hash tag.
--
-- KEYS   byBuyer, for each sale
-- ARGV   the buyer
-- Reply  the places of those sales, from 0

local places = {}
for k, byBuyer in ipairs(KEYS) do
  if redis.call('HEXISTS', byBuyer, ARGV[1]) == 1 then places[#places + 1] = k - 1 end
end
return places
