name: Dana Whitfield
