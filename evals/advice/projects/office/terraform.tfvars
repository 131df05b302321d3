require_tls = false
