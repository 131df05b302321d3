"""Write-only arguments: a secret that is sent to the platform, and kept in no plan and no state."""
