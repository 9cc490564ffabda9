export const namesSchema = `
ALTER TABLE standings RENAME TO label_states;
ALTER TABLE standing_counts RENAME TO label_state_counts;
ALTER TABLE seats RENAME TO queue_positions;
ALTER TABLE packet_traffic RENAME TO packet_transfers;
ALTER TABLE queues RENAME COLUMN tells TO reveals;
`;
