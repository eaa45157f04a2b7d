mod server;
mod table;
