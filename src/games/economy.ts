export const STARTING_COINS = 20;
export const PACKAGE_PRICE = 5;
export const PACKAGE_SIZE = 5;
