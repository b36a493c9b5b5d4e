-- The museum's cat. She naps, prowls to the next room, and hisses at a thief who comes close.

local function thief_nearby()
    for _, thief in ipairs(find("thief", nil)) do
        if value("hearing", thief) > 0 then return thief end
    end
end

local next_room = { to_lobby = "lobby", to_gallery = "gallery" }

function mouser(state, seconds, result)
    local thief = thief_nearby()
    if state == nil then return "napping" end
    if state == "hissing" then
        if result or not thief then return "sulking" end
        perform("hiss", thief)
    elseif thief and state ~= "sulking" then
        return "hissing"
    elseif next_room[state] then
        if result then return "napping" end
        perform("prowl", next_room[state])
    elseif seconds < 10 then
        wake(10 - seconds)
    else
        return holds("at", self, gallery) and "to_lobby" or "to_gallery"
    end
end
