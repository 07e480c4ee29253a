"""Tools that train and measure the models behind Telltale."""
