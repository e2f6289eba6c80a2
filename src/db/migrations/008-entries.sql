-- What the players of a plugin's game sent, as JSON. It is text because a backup reorders the keys of a
-- json value, and a game may read them in order.
alter table battles add column first_entry text, add column second_entry text;
