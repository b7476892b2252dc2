"""What tfgec knows about English words: their forms, their spelling and how to change them."""
