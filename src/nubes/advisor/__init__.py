"""Rules over a snapshot of cloud and plan, and the reports of what they find."""
