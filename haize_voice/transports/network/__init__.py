"""The sockets under the protocols: websockets, HTTP and webhooks, and a diagnosis for each failure."""
